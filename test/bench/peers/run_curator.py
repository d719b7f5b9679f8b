"""The paper's recipe on Bespoke Curator."""

from typing import Any

from bespokelabs import curator
from datasets import Dataset
from task import MODEL, make_task, read_job, write_tasks

NO_LIMIT = 10**12
JOB = read_job()


class Author(curator.LLM):  # type: ignore[misc]
    def prompt(self, row: dict[str, str]) -> list[dict[str, str]]:
        return [{"role": "system", "content": JOB.request["system"]}, {"role": "user", "content": row["prompt"]}]

    def parse(self, row: dict[str, str], response: str) -> dict[str, str]:
        return {"task": make_task(row["passage"], response)}


def main() -> None:
    backend: dict[str, Any] = {
        "base_url": JOB.url,
        "api_key": "unused",
        "max_concurrent_requests": JOB.concurrency,
        # It sizes its pool of connections by this, and its own default would hold it back.
        "max_requests_per_minute": 10**7,
        "max_tokens_per_minute": NO_LIMIT,
    }
    sampling = {name: value for name, value in JOB.request.items() if name != "system"}
    author = Author(model_name=MODEL, backend="openai", backend_params=backend, generation_params=sampling)
    write_tasks(JOB, author(Dataset.from_json(str(JOB.prompts))).dataset["task"])


if __name__ == "__main__":
    main()
