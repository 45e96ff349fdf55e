// The entry point of widgets.js. It defines the elements; React and each component load when an element is connected.
import { componentLoaders } from "./components";
import { WidgetElement } from "./WidgetElement";

for (const [tagName, loadComponent] of Object.entries(componentLoaders)) {
  // A page may include the script twice, under different URLs.
  if (customElements.get(tagName)) continue;
  customElements.define(
    tagName,
    class extends WidgetElement {
      protected loadComponent = loadComponent;
    },
  );
}
