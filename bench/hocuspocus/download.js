import { WebSocket } from "ws";

/** Sends `greeting`, and reads without parsing until `isLast` accepts a frame. Returns what leaves. */
export function download(url, greeting, isLast) {
  const socket = new WebSocket(url, { skipUTF8Validation: true });
  return new Promise((resolve, reject) => {
    socket.on("open", () => {
      for (const message of greeting) socket.send(message);
    });
    socket.on("message", (frame) => isLast(frame) && resolve(() => socket.close(1000)));
    socket.on("close", (code) => reject(new Error(`the socket closed with code ${code}`)));
    socket.on("error", reject);
  });
}
