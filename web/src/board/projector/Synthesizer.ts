/** The longest effect's duration. After it, a silent context is suspended, because a running one uses CPU. */
const releaseMs = 4000;

/** Leaves headroom for the music, which plays at the same time. */
const masterVolume = 0.7;
const muteFadeMs = 150;

const getFrequency = (midiNote: number) => 440 * 2 ** ((midiNote - 69) / 12);

/** Returns a mono buffer of the given duration whose samples are getSample(seconds). */
function createBuffer(context: AudioContext, seconds: number, getSample: (time: number) => number) {
  const buffer = context.createBuffer(1, seconds * context.sampleRate, context.sampleRate);
  buffer.getChannelData(0).forEach((_, index, samples) => (samples[index] = getSample(index / context.sampleRate)));
  return buffer;
}

const generateNoise = () => Math.random() * 2 - 1;

/** A snare drum at 18 strokes a second, with the second hand slightly softer and no two strokes alike. */
function getDrumRollSample(time: number) {
  const strokeCount = time * 18;
  const sinceStroke = (strokeCount % 1) / 18;
  const snares = generateNoise() * (0.2 + 0.6 * Math.exp(-sinceStroke * 45));
  const drumhead = Math.sin(2 * Math.PI * 185 * sinceStroke) * 0.5 * Math.exp(-sinceStroke * 70);
  const strokeIndex = Math.floor(strokeCount);
  return (snares + drumhead) * (strokeIndex % 2 ? 0.6 : 0.75) * (1 + 0.12 * Math.sin(strokeIndex ** 2));
}

/** Synthesises the board's sound effects, so that no audio file needs to be loaded or licensed. */
export class Synthesizer {
  private readonly context = new AudioContext();
  private readonly output = new DynamicsCompressorNode(this.context);
  private readonly master = new GainNode(this.context, { gain: masterVolume });
  private readonly drumRollBuffer = createBuffer(this.context, 2, getDrumRollSample);
  private readonly cymbalBuffer = createBuffer(this.context, 3, (time) => generateNoise() * Math.exp(-time * 2.2));
  private drumRoll?: { source: AudioBufferSourceNode; gain: AudioParam };
  private suspendTimer?: number;

  constructor() {
    this.output.connect(this.master).connect(this.context.destination);
    this.keepRunning();
  }

  /** Fades the drum roll to volume, from 0 to 1. */
  setDrumRollVolume(volume: number) {
    if (volume === 0 && !this.drumRoll) return;
    const now = this.context.currentTime;
    this.drumRoll ??= this.playBuffer(this.drumRollBuffer, { type: "lowpass", frequency: 5200 }, 0, true);
    this.drumRoll.gain.setTargetAtTime(volume, now, volume > 0 ? 0.35 : 0.03);
    if (volume === 0) {
      this.drumRoll.source.stop(now + 0.3);
      this.drumRoll = undefined;
    }
    this.keepRunning();
  }

  /** Plays a short chord for one winner of a one-by-one reveal. Its pitch rises with stepIndex. */
  playAccent(stepIndex: number) {
    this.playHit(0.2);
    for (const note of [55, 62, 67, 71]) this.playBrass(note + stepIndex, 0, 0.55);
  }

  /** Plays the fanfare that ends a reveal. */
  playFanfare() {
    this.playHit(0.4);
    for (const [index, note] of [67, 72, 76].entries()) this.playBrass(note, index * 0.12, 0.1);
    for (const note of [48, 60, 67, 72, 76, 79]) this.playBrass(note, 0.36, 1.4);
    for (const [index, note] of [84, 88, 91, 96, 100, 103].entries()) {
      this.playTone({ type: "sine", frequency: getFrequency(note) }, 0.4 + index * 0.08, 0.05, 0.07, 0.3);
    }
  }

  /** Fades out and closes the context. Closing it at once would click. */
  dispose() {
    clearTimeout(this.suspendTimer);
    this.master.gain.setTargetAtTime(0, this.context.currentTime, muteFadeMs / 8000);
    setTimeout(() => void this.context.close(), muteFadeMs);
  }

  private keepRunning() {
    void this.context.resume();
    clearTimeout(this.suspendTimer);
    if (!this.drumRoll) this.suspendTimer = window.setTimeout(() => void this.context.suspend(), releaseMs);
  }

  /** Plays a cymbal and a bass drum. */
  private playHit(cymbalVolume: number) {
    this.keepRunning();
    this.playBuffer(this.cymbalBuffer, { type: "bandpass", frequency: 7000, Q: 0.8 }, cymbalVolume, false);
    const { frequency } = this.playTone({ type: "sine", frequency: 120 }, 0, 0.05, 0.35, 0.1);
    frequency.setTargetAtTime(48, this.context.currentTime, 0.08);
  }

  private playBrass(note: number, delay: number, duration: number) {
    const options = { type: "sawtooth", frequency: getFrequency(note) } as const;
    this.playTone(options, delay, duration, 0.11, 0.12);
    // At an equal volume, the detuned copy would cancel the note at each beat.
    this.playTone({ ...options, detune: 9 }, delay, duration, 0.035, 0.12);
  }

  /** Plays an oscillator after delay, holds it for duration and lets it decay. Times are in seconds. */
  private playTone(options: OscillatorOptions, delay: number, duration: number, volume: number, decay: number) {
    const { context } = this;
    const start = context.currentTime + delay;
    const oscillator = new OscillatorNode(context, options);
    const filter = new BiquadFilterNode(context, { type: "lowpass", frequency: 700 });
    const envelope = new GainNode(context, { gain: 0 });
    filter.frequency.setTargetAtTime(3600, start, 0.04);
    envelope.gain.setTargetAtTime(volume, start, 0.01).setTargetAtTime(0, start + duration, decay);
    oscillator.connect(filter).connect(envelope).connect(this.output);
    oscillator.start(start);
    oscillator.stop(start + duration + decay * 7);
    return oscillator;
  }

  private playBuffer(buffer: AudioBuffer, filter: BiquadFilterOptions, volume: number, loop: boolean) {
    const source = new AudioBufferSourceNode(this.context, { buffer, loop });
    const amplifier = new GainNode(this.context, { gain: volume });
    source.connect(new BiquadFilterNode(this.context, filter)).connect(amplifier).connect(this.output);
    source.start();
    return { source, gain: amplifier.gain };
  }
}
