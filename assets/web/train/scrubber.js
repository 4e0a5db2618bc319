// A slider through a run's snapshots. Python draws the one that it asks for; null follows the run.

import { button } from "../controls.js";
import { component, html, isIdle, set } from "../dom.js";

const REPLAY_STOPS = 12;
const REPLAY_MS = 650;
const ASK_MS = 60;

class Scrubber {
  constructor(parent) {
    this.slider = html("input", { type: "range", min: 0, step: 1, "aria-label": "Time in training" });
    this.slider.oninput = () => (this.stop(), this.moveTo(Number(this.slider.value)));
    this.replay = button("replay", "Replay", { onclick: () => (this.playing ? this.stop() : this.play()) });
    this.clock = html("span", { class: "train-clock" });
    parent.append(html("div", { class: "train-scrubber" }, this.replay, this.slider, this.clock));
  }

  update(data) {
    if (data.film !== this.data?.film) (this.stop(), (this.wanted = data.second));
    this.data = data;
    set(this.slider, { max: data.length, disabled: !data.end && "" });
    set(this.replay, { disabled: !data.end && "" });
    this.show();
    this.ask();
  }

  show() {
    this.slider.value = this.wanted ?? this.data.end;
    this.clock.textContent = `${this.slider.value} s`;
  }

  moveTo(second) {
    this.wanted = second < this.data.end ? second : null;
    this.show();
    this.ask();
  }

  // One question at a time, so that a drag never queues up more than the server can draw.
  ask() {
    if (this.asking || this.wanted === this.data.second) return;
    if (isIdle()) this.streamlit.setTriggerValue("move", { second: this.wanted });
    this.asking = setTimeout(() => ((this.asking = null), this.ask()), isIdle() ? 4 * ASK_MS : ASK_MS);
  }

  play() {
    this.moveTo(0);
    this.replay.lastChild.textContent = "Pause";
    this.playing = setInterval(() => {
      if (this.wanted !== this.data.second) return;
      if (this.wanted === null) return this.stop();
      // Most happens early, so the strides start short.
      this.moveTo(this.wanted + Math.ceil(Math.min(this.data.end / REPLAY_STOPS, 1 + this.wanted / 3)));
    }, REPLAY_MS);
  }

  stop() {
    this.playing = clearInterval(this.playing);
    this.replay.lastChild.textContent = "Replay";
  }

  destroy() {
    this.stop();
    this.asking = clearTimeout(this.asking);
  }
}

export default component(Scrubber);
