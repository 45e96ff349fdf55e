import type { SubmitEvent } from "react";

/** Returns an onSubmit handler that prevents navigation and passes submit a getter for the form's text fields. */
export function createSubmitHandler(submit: (getField: (name: string) => string) => Promise<unknown>) {
  return (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const formData = new FormData(event.currentTarget);
    void submit((name) => {
      const value = formData.get(name);
      return typeof value === "string" ? value : "";
    });
  };
}
