"""The paper's recipe on distilabel."""

from typing import Any

from datasets import Dataset
from distilabel.models import OpenAILLM
from distilabel.pipeline import Pipeline
from distilabel.steps import StepResources
from distilabel.steps.tasks import TextGeneration
from task import MODEL, make_task, read_job, write_tasks


class Author(TextGeneration):  # type: ignore[misc]
    """Checks each reply in the step that asked for it, which spares a process."""

    @property
    def inputs(self) -> list[str]:
        return ["prompt", "passage"]

    @property
    def outputs(self) -> list[str]:
        return ["task", "model_name"]

    def format_input(self, input: dict[str, Any]) -> list[dict[str, str]]:
        return [{"role": "system", "content": self.system_prompt}, {"role": "user", "content": input["prompt"]}]

    def format_output(self, output: str | None, input: dict[str, Any]) -> dict[str, str]:
        return {"task": make_task(input["passage"], output)}


def main() -> None:
    job = read_job()
    request = job.request
    sampling = {
        "max_new_tokens": request["max_tokens"],
        "temperature": request["temperature"],
        "top_p": request["top_p"],
        "extra_body": {"response_format": request["response_format"]},
    }
    # Each replica waits for the slowest answer of its batch, so only several keep a server full.
    batch = job.concurrency // job.workers
    with Pipeline(name="paper", cache_dir=job.out.parent / "cache") as pipeline:
        Author(
            llm=OpenAILLM(model=MODEL, base_url=job.url, api_key="unused", generation_kwargs=sampling),
            system_prompt=request["system"],
            input_batch_size=batch,
            resources=StepResources(replicas=job.workers),
            add_raw_input=False,
            add_raw_output=False,
        )
    result = pipeline.run(dataset=Dataset.from_json(str(job.prompts)), dataset_batch_size=batch, use_cache=False)
    write_tasks(job, result["default"]["train"]["task"])


if __name__ == "__main__":
    main()
