import { makeVar } from "@apollo/client";

/** The progress of the latest upload, from 0 to 100. */
export const uploadedPercent = makeVar(0);

/** A fetch that sends FormData bodies with XMLHttpRequest, because fetch does not report upload progress. */
export const fetchWithProgress: typeof fetch = (url, init) => {
  if (!(init?.body instanceof FormData) || typeof url !== "string") return fetch(url, init);
  const { body, headers } = init;
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    new Headers(headers).forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded, total }) => uploadedPercent(Math.floor((100 * loaded) / total));
    request.onerror = () => reject(new TypeError("The upload failed."));
    request.onload = () =>
      resolve(
        new Response(request.responseText, {
          status: request.status,
          headers: { "content-type": request.getResponseHeader("content-type") ?? "" },
        }),
      );
    uploadedPercent(0);
    request.send(body);
  });
};
