import { LEARNED } from "../../../races/learning/label";
import type { NetDocument } from "../../../races/net-document";
import type { App } from "../../kit/app";
import { hasFile, openAtom, textOf, updateWorkspace } from "../../workspace/workspace";

/**
 * A learned net holds its own copy of the code. While that is the same as the file, an edit of the file goes into
 * it too, or Find races in the Nets view would test code that the user has since mended.
 */
export function startFollowingFiles(app: App): void {
  app.watch(openAtom, ({ workspace, openCount }, { workspace: before, openCount: countBefore }) => {
    const { nets, files } = workspace;
    if (!nets || files === before.files || openCount !== countBefore) return;
    const isBehind = ({ path, text }: { path: string; text: string }): boolean =>
      hasFile(workspace, path) && text === textOf(before, path) && text !== textOf(workspace, path);
    const follow = (document: NetDocument): NetDocument => {
      const { text, races } = document;
      if (!text.startsWith(`# ${LEARNED}`) || !races?.files?.some(isBehind)) return document;
      const copies = races.files.map((file) =>
        isBehind(file) ? { ...file, text: textOf(workspace, file.path) } : file,
      );
      return { ...document, races: { ...races, files: copies } };
    };
    const documents = nets.documents.map(follow);
    if (documents.some((each, index) => each !== nets.documents[index]))
      updateWorkspace(app, { nets: { ...nets, documents } }, true);
  });
}
