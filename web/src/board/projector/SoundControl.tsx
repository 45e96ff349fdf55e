import { ActionIcon } from "@mantine/core";
import { useDocumentVisibility, useHotkeys, useLocalStorage, useWindowEvent } from "@mantine/hooks";
import { Volume2, VolumeX } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { BoardFragment } from "../generated";
import type { Scene } from "../scene";
import { t } from "../texts";
import { Synthesizer } from "./Synthesizer";

/** Plays the board's effects and music, and renders the mute button. A hidden page is silent. */
export function SoundControl({ show, scene }: { show: BoardFragment["show"]; scene: Scene }) {
  const [isMuted, setIsMuted] = useLocalStorage({
    key: "luckyday.board.muted",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  // Browsers block audio until the user has interacted with the page.
  const [isUnlocked, setIsUnlocked] = useState(() => navigator.userActivation.hasBeenActive);
  const detectActivation = () => setIsUnlocked(navigator.userActivation.hasBeenActive);
  useWindowEvent("click", detectActivation);
  useWindowEvent("keyup", detectActivation);
  const isOn = isUnlocked && !isMuted;
  const toggleSound = () => setIsMuted(isOn);
  useHotkeys([["m", toggleSound]]);

  const isAudible = useDocumentVisibility() === "visible" && isOn;
  const isDrawing = scene.kind === "rolling" || (scene.kind === "result" && scene.isRevealing);
  return (
    <>
      {isAudible && show.sound && <SoundEffects scene={scene} />}
      {show.music && (
        <Music path={show.music.path} isPlaying={isAudible} volume={show.sound && isDrawing ? 0.3 : 0.8} />
      )}
      {!isUnlocked && !isMuted && <span>{t.soundHint}</span>}
      <ActionIcon variant="subtle" color="currentColor" aria-label={t.sound} aria-pressed={isOn} onClick={toggleSound}>
        {isOn ? <Volume2 aria-hidden /> : <VolumeX aria-hidden />}
      </ActionIcon>
    </>
  );
}

function getDrumRollVolume(scene: Scene) {
  if (scene.kind === "rolling") return scene.isLeadIn ? 0.8 : 0.3;
  return scene.kind === "result" && scene.shownCount < scene.draw.winners.length ? 0.3 : 0;
}

function SoundEffects({ scene }: { scene: Scene }) {
  const synthesizer = useRef<Synthesizer>(undefined);
  useEffect(() => {
    const created = (synthesizer.current = new Synthesizer());
    return () => created.dispose();
  }, []);

  const drumRollVolume = getDrumRollVolume(scene);
  useEffect(() => synthesizer.current?.setDrumRollVolume(drumRollVolume), [drumRollVolume]);

  const reveal = scene.kind === "result" && scene.isRevealing ? scene : undefined;
  const playRevealStep = useEffectEvent(() => {
    if (!reveal) return;
    if (reveal.shownCount < reveal.draw.winners.length) synthesizer.current?.playAccent(reveal.shownCount);
    else synthesizer.current?.playFanfare();
  });
  useEffect(() => playRevealStep(), [reveal?.draw.id, reveal?.shownCount]);
  return null;
}

const volumeStep = 0.02;

function Music({ path, isPlaying, volume }: { path: string; isPlaying: boolean; volume: number }) {
  const ref = useRef<HTMLAudioElement>(null);
  useEffect(() => {
    // play rejects if the browser cannot decode the file, or if pause interrupts it. The board works without music.
    if (isPlaying) ref.current?.play().catch(() => undefined);
    else ref.current?.pause();
  }, [path, isPlaying]);
  useEffect(() => {
    const audio = ref.current;
    if (!audio) return;
    // Fades in small steps, because a jump in volume is audible as a click.
    const timer = setInterval(() => {
      const difference = volume - audio.volume;
      const isLastStep = audio.paused || Math.abs(difference) <= volumeStep;
      audio.volume = isLastStep ? volume : audio.volume + Math.sign(difference) * volumeStep;
      if (isLastStep) clearInterval(timer);
    }, 20);
    return () => clearInterval(timer);
  }, [volume]);
  return <audio ref={ref} src={path} preload="none" loop />;
}
