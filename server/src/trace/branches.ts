import type { Branch, RunRecipe } from '../protocol/simulation';

/** The recipe with this branch, in place of any at or after its cursor. */
export function withBranch(recipe: RunRecipe, branch: Branch): RunRecipe {
  const earlier = (recipe.branches ?? []).filter(({ cursor }) => cursor < branch.cursor);
  return { ...recipe, branches: [...earlier, branch] };
}
