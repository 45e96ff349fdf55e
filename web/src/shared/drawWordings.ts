import { addWordings } from "./messages";

// Imported by the pages and sections that can receive the user errors of draws.
addWordings(import.meta.glob("./messages/{draws,entries,participants,stage}.json", { eager: true, import: "default" }));
