import { baseName, fileStem } from "../base/file-paths";
import { netTitle } from "../races/net-document";
import type { Workspace } from "./schema";

function netOnShow({ view, nets }: Workspace): string | undefined {
  const open = view === "nets" ? nets?.documents[nets.open] : undefined;
  return open && netTitle(open);
}

/** What a list of drafts calls it. */
export function workspaceTitle(workspace: Workspace): string {
  const { exercise, source, function: focal } = workspace;
  if (exercise) return `${exercise.title.trim() || "Exercise"}${exercise.isAuthor ? " (as its author)" : ""}`;
  return netOnShow(workspace) ?? (focal ? `${source}: ${focal}` : source);
}

export function workspaceFileName(workspace: Workspace): string {
  const { exercise, source } = workspace;
  const net = netOnShow(workspace);
  if (!exercise) return `${net ? fileStem(net) : baseName(source).replace(/\.\w+$/, "")}.pathwise.json`;
  const { title, isAuthor, student } = exercise;
  const words = [title.trim() || "exercise", ...(isAuthor ? ["grading"] : [student?.id, student?.name])];
  return `${words.flatMap((each) => (each?.trim() ? [fileStem(each)] : [])).join("-")}.pathwise.json`;
}
