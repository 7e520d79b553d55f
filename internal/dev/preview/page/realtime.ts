// Stands in for the host's event hub: the author sends the events, from a form.
import { element, log, notice, part } from "./view.ts";

interface Subscription {
  channel: string;
  onEvent(name: string, payload: unknown): void;
  onConnChange?(connected: boolean): void;
}

const subscriptions = new Set<Subscription>();
const channel = Object.assign(element("select", "stage-input"), { ariaLabel: "Channel" });
const name = Object.assign(element("input", "stage-input"), { ariaLabel: "Event name", placeholder: "event name", required: true });
const payload = Object.assign(element("input", "stage-input stage-wide"), { ariaLabel: "Payload", placeholder: "payload, as JSON" });
const form = element("form", "stage-realtime", "Realtime", channel, name, payload, element("button", "stage-input", "Send"));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  let value: unknown;
  try {
    value = JSON.parse(payload.value || "{}");
  } catch (cause) {
    log(notice("error", "The payload is not JSON", String(cause)));
    return;
  }
  const receivers = [...subscriptions].filter((subscription) => subscription.channel === channel.value);
  for (const receiver of receivers) receiver.onEvent(name.value, value);
});

function showChannels(): void {
  const chosen = channel.value;
  const names = new Set([...subscriptions].map((subscription) => subscription.channel));
  channel.replaceChildren(...[...names].map((text) => new Option(text, text, false, text === chosen)));
  form.hidden = names.size === 0;
  if (!form.isConnected) part("realtime").append(form);
}

export function subscribeRealtime(options: Subscription): () => void {
  const subscription = { ...options };
  subscriptions.add(subscription);
  showChannels();
  queueMicrotask(() => subscriptions.has(subscription) && subscription.onConnChange?.(true));
  return () => {
    subscriptions.delete(subscription);
    showChannels();
  };
}
