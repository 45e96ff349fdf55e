/**
 * Returns file upright, converted to type, and scaled by the result of computeScale if that is below 1.
 * If the browser cannot decode file, returns it unchanged: the server then says why.
 */
export async function shrinkPicture(
  file: File,
  type: "image/jpeg" | "image/png",
  computeScale: (bitmap: ImageBitmap) => number,
) {
  try {
    const bitmap = await createImageBitmap(file);
    const scale = Math.min(computeScale(bitmap), 1);
    const scaleSide = (length: number) => Math.max(Math.round(length * scale), 1);
    const canvas = new OffscreenCanvas(scaleSide(bitmap.width), scaleSide(bitmap.height));
    const context = canvas.getContext("2d");
    if (!context) return file;
    Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
    // JPEG has no transparency.
    if (type === "image/jpeg") context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
    return new File([await canvas.convertToBlob({ type, quality: 0.9 })], file.name);
  } catch {
    return file;
  }
}
