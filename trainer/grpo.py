"""ProRL-style GRPO with TRL, from the job's tasks to a saved model."""

from __future__ import annotations

import json
import time
from functools import partial
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import PrinterCallback, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

from base_model import load_tokeniser, load_weights, measure_model
from hardware import claim_hardware
from plan import GIB, Hardware, Plan, make_plan, reply_tokens, spare_bytes
from report import TrainingError, report, say
from reward import trl_reward
from settings import Settings

# ProRL's bounds. The looser upper one lets unlikely tokens grow, which keeps the policy exploring.
CLIP_LOW = 0.2
CLIP_HIGH = 0.4

# TRL's name for each metric that the log shows. Those of a rollout come only with its first step.
METRICS = {
    "reward": "reward",
    "cutOff": "completions/clipped_ratio",
    "clipped": "clip_ratio/region_mean",
    "gradientNorm": "grad_norm",
}


def train(settings: Settings, tasks_file: Path, model_folder: Path) -> None:
    hardware = claim_hardware()
    say(f"Training on {hardware.name}, with {hardware.free_bytes / GIB:.1f} GiB free.")
    if not hardware.gpu:
        say("PyTorch finds no GPU. A CPU is enough for a trial with a tiny model, but not for real training.")

    say(f"Loading {settings.base_model}.")
    size = measure_model(settings.base_model)
    spare_bytes(hardware, size)
    tokeniser = load_tokeniser(settings.base_model)
    room = size.context_tokens - reply_tokens(settings, hardware, size)
    tasks, longest_prompt = read_tasks(tasks_file, tokeniser, room)
    plan = make_plan(settings, hardware, size, len(tasks), longest_prompt)
    say(f"Tasks: {len(tasks)}. Longest prompt: {longest_prompt} tokens.")
    say(
        f"Steps: {settings.steps}. Tasks per rollout: {plan.tasks_per_rollout}. Group size: {plan.group_size}. "
        f"Longest reply: {plan.max_completion_tokens} tokens. Learning rate: {settings.learning_rate:g}."
    )

    progress = ProgressReporter()
    trainer = GRPOTrainer(
        model=load_weights(settings.base_model),
        processing_class=tokeniser,
        reward_funcs=partial(trl_reward, max_tokens=plan.max_completion_tokens),
        args=configure(settings, hardware, plan, model_folder),
        train_dataset=Dataset.from_list(tasks),
        callbacks=[progress],
    )
    trainer.remove_callback(PrinterCallback)
    report(step=0, totalSteps=settings.steps)
    trainer.train()
    if not progress.learnt:
        say(
            "The replies to each task all earned the same reward, so the model has not changed. If they were cut "
            "off, allow longer replies. If all were wrong, try a stronger base model; if all were right, harder tasks."
        )
    # Training turns the cache off, and the saved model would keep that.
    trainer.model.config.use_cache = True
    trainer.save_model()


def read_tasks(path: Path, tokeniser: Any, room: int) -> tuple[list[dict[str, Any]], int]:
    """The tasks whose prompts have at most `room` tokens, and the length of the longest. A cut prompt is no task."""
    tasks, longest, too_long = [], 0, 0
    with path.open(encoding="utf-8") as lines:
        for task in map(json.loads, lines):
            prompt = tokeniser.apply_chat_template(task["prompt"], add_generation_prompt=True, return_dict=True)
            length = len(prompt["input_ids"])
            if length > room:
                too_long += 1
            else:
                tasks.append(task)
                longest = max(longest, length)
    if not tasks:
        raise TrainingError(
            "No task fits in the base model's context together with a reply. "
            "Choose a model with a longer context, or allow shorter replies."
        )
    if too_long:
        say(f"Tasks left out because their prompts pass {room} tokens, which leaves no room to reply: {too_long}.")
    return tasks, longest


def configure(settings: Settings, hardware: Hardware, plan: Plan, model_folder: Path) -> Any:
    return GRPOConfig(
        output_dir=str(model_folder),
        seed=settings.seed,
        max_steps=settings.steps,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="constant",
        temperature=settings.temperature,
        num_generations=plan.group_size,
        max_completion_length=plan.max_completion_tokens,
        # One reply at a time: prompts are long, and memory then does not depend on the batch.
        per_device_train_batch_size=1,
        gradient_accumulation_steps=plan.replies_per_step,
        generation_batch_size=plan.replies_per_rollout,
        num_iterations=plan.passes_per_rollout,
        loss_type="dapo",
        epsilon=CLIP_LOW,
        epsilon_high=CLIP_HIGH,
        # Dropout would make the policy differ from the one that sampled, and be clipped as if it had learnt.
        disable_dropout=True,
        use_cpu=not hardware.gpu,
        bf16=hardware.bfloat16,
        dataloader_pin_memory=hardware.gpu,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
        save_strategy="no",
    )


class ProgressReporter(TrainerCallback):  # type: ignore[misc]  # Transformers is not installed for type checks.
    """Writes one tagged line for each step."""

    def __init__(self) -> None:
        self.learnt = False
        self._started = time.monotonic()

    def on_log(self, args: object, state: Any, control: object, logs: dict[str, Any], **_: object) -> None:
        if "loss" not in logs:
            return
        self.learnt |= bool(logs.get("grad_norm"))
        metrics = {name: round(logs[key], 4) for name, key in METRICS.items() if logs.get(key) is not None}
        seconds = round(time.monotonic() - self._started)
        report(step=state.global_step, totalSteps=state.max_steps, **metrics, seconds=seconds)
