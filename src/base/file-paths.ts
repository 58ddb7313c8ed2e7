export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function joinPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Safe as a file's name on any system. */
export function fileStem(words: string): string {
  const stem = words.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  return [...stem].slice(0, 60).join("").replace(/^-|-$/g, "") || "unnamed";
}
