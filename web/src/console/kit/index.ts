// The components and helpers shared by all console pages.
export * from "./Actions";
export * from "./api";
export * from "./EnumCheckboxes";
export * from "./dates";
export * from "./dialogs";
export * from "./download";
export * from "./filters";
export * from "./Form";
export * from "./layout";
export * from "./PagedTable";
export * from "./Picker";
export * from "./PictureInput";
export * from "./userErrors";
export * from "./Share";
export * from "./site";
export * from "./StatusBadge";
export * from "./text";
