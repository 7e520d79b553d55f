import { useEffect, useState } from "react";
import { Detail } from "./Detail";

export function installStudioHostComponents({ registry, port }) {
  function Chart({ agentId, widgetId, state }) {
    const [event, setEvent] = useState("no event");
    const projectId = port.useProjectId();
    useEffect(() => port.subscribeRealtime({ projectId, channel: "sales", onEvent: (name, { n }) => setEvent(`${name} ${n}`) }), [projectId]);
    const actions = {
      Zoom: () => port.updateWidgetState({ agentId, widgetInstanceId: widgetId, patch: { zoom: 2 } }),
      Drill: () => port.openWidget({ agentId, type: "detail", title: "March", initialState: { month: 3 } }),
      Crash: () => port.openWidget({ agentId, type: "detail", title: "Never", initialState: { month: 13 } }),
      Named: () => fetch("/api/packages/studio/named", { headers: { "x-project-id": projectId } }),
      Unnamed: () => fetch("/api/packages/studio/unnamed"),
      Reject: () => Promise.reject(new Error("nobody waits")),
    };
    return (
      <div className="space-y-2 p-3 text-sm">
        <p className="text-text-muted">{`${port.useCurrentUser().name} in ${projectId}, zoom ${state.zoom ?? 1}, ${event}`}</p>
        <div data-testid="bar" className={`h-64 rounded-lg ${state.zoom ? "bg-success" : "w-[calc(100px+1rem)] bg-warning"}`} />
        {Object.entries(actions).map(([label, act]) => (
          <button key={label} className="mr-1 rounded border border-border bg-surface-light px-2 py-1" onClick={() => void act()}>{label}</button>
        ))}
      </div>
    );
  }
  registry.register({ packageSlug: "studio", componentImport: "studio/app/Chart", Component: Chart });
  registry.register({ packageSlug: "studio", componentImport: "studio/app/Detail", Component: Detail });
}
