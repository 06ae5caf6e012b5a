import { connect } from "../lib/index.js";
import { ManualClock, settled } from "./clock.js";
import { parts, READY, welcome } from "./messages.js";

/** A socket that records what the client does, and says only what the test tells it to. */
class ScriptedSocket extends EventTarget {
  readyState = 0;
  bufferedAmount = 0;
  sent = [];
  closedWith;

  send(json) {
    if (this.closedWith === undefined) this.sent.push(JSON.parse(json));
  }

  close(code) {
    this.closedWith ??= code;
  }

  sentOf(type) {
    return this.sent.filter((message) => message.type === type);
  }

  accept() {
    this.readyState = 1;
    this.dispatchEvent(new Event("open"));
    return this;
  }

  say(...messages) {
    return this.sayRaw(JSON.stringify(messages));
  }

  sayRaw(data) {
    this.dispatchEvent(Object.assign(new Event("message"), { data }));
    return this;
  }

  hangUp(code = 1006) {
    this.closedWith ??= code;
    this.dispatchEvent(Object.assign(new Event("close"), { code }));
  }

  answerPings() {
    const record = this.send.bind(this);
    this.send = (json) => {
      record(json);
      if (JSON.parse(json).type === "ping") queueMicrotask(() => this.say({ type: "pong" }));
    };
    return this;
  }
}

/** A document whose first socket, if it got a token, is about to open. */
export async function dialling(options) {
  const clock = new ManualClock();
  const sockets = [];
  const errors = [];
  class WebSocket extends ScriptedSocket {
    constructor(url) {
      super();
      this.url = url;
      sockets.push(this);
    }
  }
  const onError = (problem) => errors.push(problem);
  const defaults = { url: "http://hub.test", doc: "budget", token: "token" };
  const doc = connect({ ...defaults, clock, WebSocket, onError, ...options });
  /** Lets time pass until the client dials again, and accepts that socket. */
  const nextSocket = async () => {
    const count = sockets.length;
    await settled();
    while (sockets.length === count) await clock.fireNext();
    return sockets.at(-1).accept();
  };
  await settled();
  return { doc, clock, sockets, socket: sockets[0], errors, nextSocket };
}

/** A document that is online at seq 10, where the title is "old". */
export async function online(options, greeting) {
  const client = await dialling(options);
  client.socket.accept().say(welcome(greeting), parts({ title: "old" }), READY);
  return client;
}
