import type { VNode } from 'preact';

/** What to make of the state that a counterexample to induction starts from. */
export function Reachability({ reachable }: { reachable: boolean | null }): VNode {
  if (reachable === null) return <>Whether a run can reach that state was not decided.</>;
  return reachable ? (
    <>
      <strong>A run can reach that state,</strong> so the invariant is false.
    </>
  ) : (
    <>
      <strong>No run reaches that state.</strong> Add an invariant that rules it out.
    </>
  );
}
