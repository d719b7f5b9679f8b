"""One run with TRL: from the job's files, through evaluation and GRPO, to a saved model."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import PrinterCallback
from trl import GRPOTrainer

from base_model import load_tokeniser, load_weights, measure_model
from evaluation import Evaluation, When
from hardware import claim_hardware
from plan import (
    GIB,
    Hardware,
    ModelSize,
    Plan,
    evaluation_limit,
    make_plan,
    most_draws,
    reply_tokens,
    rollout_count,
    spare_bytes,
)
from progress import ProgressReporter
from questions import Question, QuestionFile, blend
from recipe import adapter_config, grpo_config, reward_function
from report import report, say
from settings import Settings
from student import Student

NO_GPU = (
    "PyTorch finds no GPU, so this run uses the CPU, which is enough only for a trial with a tiny model. "
    'If the machine has a GPU, check "nvidia-smi" there, and that PyTorch is a CUDA build.'
)
NOTHING_LEARNT = (
    "The replies to each task all earned the same reward, so there was nothing to learn from. If they were cut off, "
    "allow longer replies. If all were wrong, try direct answers or a stronger base model; if right, harder tasks."
)


def train(settings: Settings, job_folder: Path, model_folder: Path) -> None:
    hardware = claim_hardware()
    say(f"Training on {hardware.name}, with {hardware.free_bytes / GIB:.1f} GiB free.")
    if not hardware.gpu:
        report(warning=NO_GPU)

    say(f"Loading {settings.base_model}.")
    size = measure_model(settings.base_model)
    spare_bytes(settings, hardware, size)
    student = Student(
        load_tokeniser(settings.base_model),
        direct=settings.direct_answers,
        reply_tokens=reply_tokens(settings, hardware, size),
        context_tokens=size.context_tokens,
    )
    plan, draws = plan_run(settings, hardware, size, student, job_folder)
    evaluations = list(held_out(job_folder, student, evaluation_limit(settings, hardware)))
    trainer = build_trainer(settings, hardware, plan, student, draws, model_folder)
    progress = ProgressReporter(direct=student.direct)
    trainer.add_callback(progress)

    def evaluate(when: When) -> None:
        # Training wraps the model's forward pass, and both evaluations must compute alike.
        model = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
        batch_size = plan.replies_per_rollout if hardware.gpu else 1
        for evaluation in evaluations:
            evaluation.run(when, model, student, batch_size=batch_size, bfloat16=hardware.bfloat16)

    evaluate("before")
    report(step=0, totalSteps=settings.steps)
    trainer.train()
    if not progress.learnt:
        report(warning=NOTHING_LEARNT)

    # Saved first, so that a failed evaluation cannot cost the model.
    save(trainer, job_folder, model_folder)
    evaluate("after")
    for evaluation in evaluations:
        evaluation.save(model_folder)


def plan_run(
    settings: Settings, hardware: Hardware, size: ModelSize, student: Student, job_folder: Path
) -> tuple[Plan, list[Question]]:
    """The plan, and every task that the run will train on, in order."""
    own, other = (QuestionFile(job_folder / name, student.fits) for name in ("train.jsonl", "blend.jsonl"))
    stream = own.endless(settings.seed)
    if other:
        stream = blend(stream, other.endless(settings.seed), settings.blend_ratio)
    draws = list(islice(stream, most_draws(settings, hardware)))
    too_long = len(own.too_long) + len(other.too_long)
    longest_prompt = max(map(student.prompt_tokens, draws))
    plan = make_plan(settings, hardware, size, len(own) + len(other) - too_long, longest_prompt)
    draws = draws[: rollout_count(settings) * plan.tasks_per_rollout]

    blended = f", {settings.blend_ratio:.0%} of them from the {len(other)} blended ones" if other else ""
    say(f"Tasks: {len(own)}. Draws in this run: {len(draws)}{blended}. Longest prompt: {longest_prompt} tokens.")
    say(
        f"Steps: {settings.steps}. Tasks per rollout: {plan.tasks_per_rollout}. Group size: {plan.group_size}. "
        f"Tokens in a reply, at most: {plan.max_completion_tokens}. "
        f"Learning rate: {settings.learning_rate:g}."
    )
    if too_long:
        report(warning=f"Tasks passed over because they leave the model no room to reply: {too_long}.")
    return plan, draws


def held_out(job_folder: Path, student: Student, limit: int) -> Iterator[Evaluation]:
    for name in ("validation", "questions"):
        file = QuestionFile(job_folder / f"{name}.jsonl", student.fits)
        # Not the run's seed, so that runs on the same data are asked the same questions.
        questions = list(islice(file.shuffled(name), limit))
        if file.too_long:
            report(warning=f"Too long for the model's context in {name}.jsonl, and not asked: {len(file.too_long)}.")
        if questions:
            yield Evaluation(name, questions)


def build_trainer(
    settings: Settings, hardware: Hardware, plan: Plan, student: Student, draws: list[Question], model_folder: Path
) -> Any:
    model = load_weights(settings.base_model, bfloat16=settings.lora and hardware.bfloat16)
    limits = student.sampling_limits(max(draw.choices for draw in draws), model.config.get_text_config().vocab_size)
    rows = [{"prompt": student.prompt(draw), "answer": draw.answer, "choices": draw.choices} for draw in draws]
    trainer = GRPOTrainer(
        model=model,
        processing_class=student.tokeniser,
        reward_funcs=reward_function(student),
        args=grpo_config(settings, hardware, plan, model_folder, limits),
        train_dataset=Dataset.from_list(rows),
        peft_config=adapter_config(settings),
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def save(trainer: Any, job_folder: Path, model_folder: Path) -> None:
    # Training turns the cache off, and the saved model would keep that.
    trainer.model.config.use_cache = True
    trainer.save_model()
    shutil.copyfile(job_folder / "settings.json", model_folder / "golden-goose-settings.json")
    report(modelFolder=str(model_folder))
