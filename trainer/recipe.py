"""ProRL's recipe, as far as TRL allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from trl import GRPOConfig

from answers import is_right
from plan import Hardware, Plan
from settings import Settings
from student import Student

# ProRL's bounds. The looser upper one lets unlikely tokens grow, which keeps the policy exploring.
CLIP_LOW = 0.2
CLIP_HIGH = 0.4
# ProRL moves the reference up to the policy now and then, lest the KL penalty come to block all progress.
REFERENCE_RESET_STEPS = 500
LORA_RANK = 16


def reward_function(student: Student) -> Callable[..., list[float]]:
    def accuracy(
        completion_ids: Sequence[Sequence[int]], answer: Sequence[str], choices: Sequence[int], **_: object
    ) -> list[float]:
        rows = zip(completion_ids, answer, choices, strict=True)
        return [float(is_right(student.reply(tokens, count), key, count)) for tokens, key, count in rows]

    return accuracy


def adapter_config(settings: Settings) -> Any:
    if not settings.lora:
        return None
    from peft import LoraConfig

    return LoraConfig(r=LORA_RANK, lora_alpha=2 * LORA_RANK, target_modules="all-linear", task_type="CAUSAL_LM")


def grpo_config(
    settings: Settings, hardware: Hardware, plan: Plan, model_folder: Path, sampling_limits: dict[str, list[int]]
) -> Any:
    return GRPOConfig(
        output_dir=str(model_folder),
        seed=settings.seed,
        max_steps=settings.steps,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="constant",
        temperature=settings.temperature,
        generation_kwargs=sampling_limits,
        num_generations=plan.group_size,
        max_completion_length=plan.max_completion_tokens,
        # The draws come shuffled, and blended in their ratio.
        shuffle_dataset=False,
        # One reply at a time: prompts are long, and memory then does not depend on the batch.
        per_device_train_batch_size=1,
        gradient_accumulation_steps=plan.replies_per_step,
        generation_batch_size=plan.replies_per_rollout,
        num_iterations=plan.passes_per_rollout,
        loss_type="dapo",
        epsilon=CLIP_LOW,
        epsilon_high=CLIP_HIGH,
        beta=settings.kl_coefficient,
        # An adapter has no separate reference model for TRL to reset.
        sync_ref_model=settings.kl_coefficient > 0 and not settings.lora,
        ref_model_sync_steps=REFERENCE_RESET_STEPS,
        ref_model_mixup_alpha=1.0,
        # Dropout would make the policy differ from the one that sampled, and be clipped as if it had learnt.
        disable_dropout=True,
        use_cpu=not hardware.gpu,
        bf16=hardware.bfloat16,
        # It trades time for memory, and a CPU is short of time.
        activation_checkpointing=hardware.gpu,
        dataloader_pin_memory=hardware.gpu,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
        save_strategy="no",
    )
