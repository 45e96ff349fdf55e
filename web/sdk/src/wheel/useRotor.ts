import { useState } from "react";
import { Rotor } from "./Rotor";

/** Returns a Rotor, and the ref of the WheelDrawing that it turns. Frames bypass React, and change only transforms. */
export function useRotor() {
  const [binding] = useState(() => {
    let drawing: HTMLElement | null = null;
    const rotatePart = (name: string, degrees: number) =>
      drawing
        ?.querySelector<HTMLElement>(`[data-part=${name}]`)
        ?.style.setProperty("transform", `rotate(${degrees}deg)`);
    const rotor = new Rotor(({ wheelDegrees, pointerDegrees }) => {
      rotatePart("face", wheelDegrees);
      rotatePart("pointer", -pointerDegrees);
    });
    const attachDrawing = (element: HTMLElement | null) => {
      drawing = element;
    };
    return { rotor, attachDrawing };
  });
  return binding;
}
