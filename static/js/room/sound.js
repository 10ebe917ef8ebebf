// Every sound is made here from tones and noise; there are no sound files.

import { preferences } from "./page.js";

let audio;

// Browsers keep a page silent until it has been touched.
function unlock() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}
document.addEventListener("pointerup", unlock);
document.addEventListener("keydown", unlock);
if (navigator.userActivation?.hasBeenActive) unlock();

function fade(source, volume, start, seconds) {
  const gain = new GainNode(audio);
  const at = audio.currentTime + start;
  gain.gain.setValueAtTime(volume, at);
  gain.gain.exponentialRampToValueAtTime(0.001, at + seconds);
  gain.connect(audio.destination);
  source.start(at);
  source.stop(at + seconds);
  return gain;
}

function tone(frequency, start, seconds, volume = 0.16) {
  const source = new OscillatorNode(audio, { frequency, type: "triangle" });
  source.connect(fade(source, volume, start, seconds));
}

function tune(frequencies, start, beat) {
  for (const [place, note] of frequencies.entries()) tone(note, start + place * beat, 0.25, 0.09);
}

function rustle(frequency, start, seconds, volume = 0.3) {
  const buffer = audio.createBuffer(1, audio.sampleRate * seconds, audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let i = 0; i < samples.length; i += 1) samples[i] = Math.random() * 2 - 1;
  const source = new AudioBufferSourceNode(audio, { buffer });
  const filter = new BiquadFilterNode(audio, { type: "bandpass", frequency });
  source.connect(filter).connect(fade(source, volume, start, seconds));
}

const SOUNDS = {
  turn() {
    tone(659, 0.15, 0.25);
    tone(988, 0.27, 0.4);
  },
  tick: () => tone(1175, 0, 0.07),
  play: () => rustle(1900, 0.12, 0.08, 0.5),
  round: () => rustle(900, 0.15, 0.3, 0.16),
  deal() {
    for (let card = 0; card < 9; card += 1) rustle(2400, card * 0.06, 0.04);
  },
  bomb() {
    tone(82, 0.2, 0.6, 0.5);
    rustle(260, 0.2, 0.5, 0.9);
  },
  flush: () => tune([523, 659, 784, 1047, 1319], 0.25, 0.06),
  gift: () => tune([587, 440], 0.1, 0.1),
  low: () => tune([880, 880], 0.3, 0.14),
  out: () => tune([784, 1175], 0.45, 0.09),
  points: () => tune([1319, 1568], 1.25, 0.07),
  victory: () => tune([523, 659, 784, 1047], 2.3, 0.13),
};

export function sound(name, vibration) {
  if (preferences.sound === "off" || !audio) return;
  if (audio.state === "running") SOUNDS[name]();
  if (vibration) navigator.vibrate?.(vibration);
}
