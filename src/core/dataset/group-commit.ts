interface Queued<Change, Result> {
  change: Change;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Lets changes that arrive together share one lock and one flush. None is acknowledged before that flush. */
export class GroupCommit<Change, Result> {
  private queue: Queued<Change, Result>[] = [];
  private isCommitting = false;

  constructor(
    /** Changes that share a key go in separate groups, so that the later one sees what the earlier one did. */
    private readonly keysOf: (change: Change) => readonly string[],
    /** Answers for each change, in order. An error as an answer fails that change alone. */
    private readonly commit: (changes: Change[]) => Promise<(Result | Error)[]>,
  ) {}

  submit(change: Change): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.queue.push({ change, resolve, reject });
      if (this.isCommitting) return;
      this.isCommitting = true;
      setImmediate(() => void this.drain());
    });
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const group = this.nextGroup();
      try {
        const answers = await this.commit(group.map(({ change }) => change));
        answers.forEach((answer, at) =>
          answer instanceof Error ? group[at]?.reject(answer) : group[at]?.resolve(answer),
        );
      } catch (error) {
        for (const queued of group) queued.reject(error);
      }
    }
    this.isCommitting = false;
  }

  private nextGroup(): Queued<Change, Result>[] {
    const taken = new Set<string>();
    const clash = this.queue.findIndex(({ change }) => {
      const keys = this.keysOf(change);
      if (keys.some((key) => taken.has(key))) return true;
      for (const key of keys) taken.add(key);
      return false;
    });
    return this.queue.splice(0, clash < 0 ? this.queue.length : clash);
  }
}
