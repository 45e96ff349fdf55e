import { mountPage } from "../shared/mount";
import { startWorker, verifyInWorker } from "./verifyInWorker";
import { VerifyPage } from "./VerifyPage";

// Started eagerly, so that verification works offline once the page has loaded.
const worker = startWorker();
const verifyFile = (file: File) => verifyInWorker(worker, file);

mountPage(<VerifyPage verifyFile={verifyFile} fragmentParams={new URLSearchParams(location.hash.slice(1))} />);
