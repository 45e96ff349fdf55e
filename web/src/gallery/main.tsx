import { getPageServer } from "../shared/connection";
import { mountPage } from "../shared/mount";
import { loadTokenAcrossTabs } from "../shared/token";
import { GalleryPage } from "./GalleryPage";

// The page loads the same script as any other site, and none of the widgets' source.
const scriptUrl = `${getPageServer()}/widgets.js`;
document.head.append(Object.assign(document.createElement("script"), { type: "module", src: scriptUrl }));

mountPage(<GalleryPage scriptUrl={scriptUrl} token={loadTokenAcrossTabs("member")} />);
