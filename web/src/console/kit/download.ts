interface ExportedFile {
  filename: string;
  contentType: string;
  base64: string;
}

/** Downloads a base64-encoded file from a GraphQL response. */
export function downloadExport({ filename, contentType, base64 }: ExportedFile) {
  // Uint8Array.from would first copy the characters into an array, which takes gigabytes for a large export.
  const content = atob(base64);
  const bytes = new Uint8Array(content.length);
  for (let index = 0; index < content.length; index++) bytes[index] = content.charCodeAt(index);
  downloadFile(new File([bytes], filename, { type: contentType }));
}

/** Starts a browser download of file. */
export function downloadFile(file: File) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}
