import { useEffect, useRef } from "react";
import type { BoardFragment } from "../generated";
import type { Scene } from "../scene";
import { t } from "../texts";
import css from "./NameWall.module.css";
import { readPalette } from "./tiles";
import { useWallPeople } from "./useWallPeople";
import { WallRenderer, type WallMode } from "./WallRenderer";

/** Bounds the cost of a frame on a high-resolution screen. */
const maxCanvasWidth = 2560;

function selectMode(scene: Scene): WallMode {
  switch (scene.kind) {
    case "lobby":
    case "upNext":
      return "wall";
    case "rolling":
      return scene.isLeadIn ? "leadIn" : "roll";
    case "result":
      return scene.shownCount < scene.draw.winners.length ? "backdrop" : "burst";
    case "overview":
      return "hidden";
  }
}

interface Props {
  boardKey: string;
  board: BoardFragment;
  scene: Scene;
}

/**
 * A canvas behind its parent's other content. The wall leaves the parent's [data-wall-cutout] descendants free, and
 * the sphere fills its [data-sphere-area] descendant.
 */
export function NameWall({ boardKey, board, scene }: Props) {
  const people = useWallPeople(boardKey, board);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const rendererRef = useRef<WallRenderer>(undefined);
  const mode = selectMode(scene);

  useEffect(() => {
    const renderer = canvasRef.current ? new WallRenderer(canvasRef.current) : undefined;
    rendererRef.current = renderer;
    return () => renderer?.dispose();
  }, []);

  useEffect(() => {
    const wall = canvasRef.current?.parentElement;
    const parent = wall?.parentElement;
    if (!wall || !parent) return;
    const cutouts = [...parent.querySelectorAll("[data-wall-cutout]")];
    const sphereArea = parent.querySelector("[data-sphere-area]");
    // The observer also calls back once at the start.
    const observer = new ResizeObserver(() => {
      const bounds = wall.getBoundingClientRect();
      if (bounds.width < 1 || bounds.height < 1) return;
      const scale = Math.min(devicePixelRatio, maxCanvasWidth / bounds.width);
      const measureRect = (element: Element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return { x: (x - bounds.x) * scale, y: (y - bounds.y) * scale, width: width * scale, height: height * scale };
      };
      const size = { width: Math.round(bounds.width * scale), height: Math.round(bounds.height * scale) };
      const content = {
        people,
        palette: readPalette(wall),
        size,
        pixelRatio: scale,
        cutouts: cutouts.map(measureRect),
      };
      rendererRef.current?.update(mode, content, sphereArea ? measureRect(sphereArea) : undefined);
    });
    for (const element of [wall, ...cutouts, sphereArea]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [people, mode, scene.kind, board.theme]);

  return (
    <div className={css.wall} data-mode={mode} role="img" aria-label={t.wall(people.length)}>
      <canvas ref={canvasRef} />
    </div>
  );
}
