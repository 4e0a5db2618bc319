// The webcam: a live preview, and snapshots of it.

import { html } from "./dom.js";
import { found } from "./files.js";

const CAUSES = {
  NotAllowedError: "The browser has no permission to use the camera.",
  NotFoundError: "No camera was found.",
  NotReadableError: "Another program is using the camera.",
};

export class Camera {
  video = Object.assign(html("video", { playsinline: "", hidden: "", "aria-label": "Camera" }), { muted: true });

  get isOn() {
    return !this.video.hidden;
  }

  // Throws an Error whose message is meant for the user.
  async start() {
    if (!navigator.mediaDevices) throw new Error("Browsers allow the camera only on localhost or over HTTPS.");
    const attempt = (this.attempt = {});
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 640 } } });
      if (attempt !== this.attempt) return stream.getTracks().forEach((track) => track.stop());
      this.video.srcObject = stream;
      await this.video.play();
      this.video.hidden = false;
    } catch (error) {
      this.stop();
      throw new Error(CAUSES[error.name] ?? `The camera did not start: ${error.message}`);
    }
  }

  stop() {
    this.attempt = null;
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
    this.video.srcObject = null;
    this.video.hidden = true;
  }

  // The middle square of this moment's frame. Only the preview is mirrored.
  snapshot() {
    const { videoWidth: width, videoHeight: height } = this.video;
    const side = Math.min(width, height);
    const canvas = html("canvas", { width: side, height: side });
    canvas.getContext("2d").drawImage(this.video, (side - width) / 2, (side - height) / 2);
    const bytes = Uint8Array.from(atob(canvas.toDataURL("image/jpeg", 0.9).split(",")[1]), (c) => c.charCodeAt(0));
    return found(new File([bytes], "snapshot.jpg", { type: "image/jpeg" }));
  }
}
