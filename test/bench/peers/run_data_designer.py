"""The paper's recipe on NVIDIA's Data Designer."""

from typing import Any

import data_designer.config as dd
from data_designer.interface import DataDesigner
from task import MODEL, make_task, read_job, write_tasks


def add_task(row: dict[str, Any]) -> dict[str, Any]:
    return {**row, "task": make_task(row["passage"], row["reply"])}


def main() -> None:
    job = read_job()
    request = job.request
    parameters = dd.ChatCompletionInferenceParams(
        max_parallel_requests=job.concurrency,
        temperature=request["temperature"],
        top_p=request["top_p"],
        max_tokens=request["max_tokens"],
        extra_body={"response_format": request["response_format"]},
    )
    model = dd.ModelConfig(
        alias="author", model=MODEL, provider="local", inference_parameters=parameters, skip_health_check=True
    )
    config = dd.DataDesignerConfigBuilder(model_configs=[model])
    config.with_seed_dataset(dd.LocalFileSeedSource(path=str(job.prompts)))
    config.add_column(
        dd.LLMTextColumnConfig(
            name="reply", model_alias="author", system_prompt=request["system"], prompt="{{ prompt }}"
        )
    )
    generator = dd.custom_column_generator(required_columns=["passage", "reply"])(add_task)
    config.add_column(dd.CustomColumnConfig(name="task", generator_function=generator))

    provider = dd.ModelProvider(name="local", endpoint=job.url, api_key="unused")
    designer = DataDesigner(job.out.parent / "artifacts", model_providers=[provider])
    designer.set_run_config(
        dd.RunConfig(otel_metrics_port=None, jinja_rendering_engine="native", max_concurrent_row_groups=job.workers)
    )
    write_tasks(job, designer.create(config, num_records=job.count).load_dataset()["task"])


if __name__ == "__main__":
    main()
