/** Union-find, over the numbers from 0 up to a size. */
export class DisjointSets {
  private readonly parents: Uint32Array;

  constructor(size: number) {
    this.parents = Uint32Array.from({ length: size }, (_, member) => member);
  }

  find(member: number): number {
    let root = member;
    while (this.parentOf(root) !== root) root = this.parents[root] = this.parentOf(this.parentOf(root));
    return root;
  }

  join(one: number, other: number): void {
    this.parents[this.find(other)] = this.find(one);
  }

  private parentOf(member: number): number {
    return this.parents[member] ?? member;
  }
}
