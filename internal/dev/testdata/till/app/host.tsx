import { dig } from "../lib/dig.js";
import { Fault } from "./Fault";

export function installTillHostComponents({ registry, port }) {
  function Desk({ widgetId, state }) {
    const actions = {
      Count: () => port.updateWidgetState({ widgetInstanceId: widgetId, patch: { count: (state.count ?? 0) + 1 } }),
      Child: () => port.openWidget({ type: "fault", title: "Child", initialState: { fault: "child" } }),
      Value: () => port.openWidget({ type: "fault", title: "Value", initialState: { fault: "value" } }),
      Handler: () => { throw { status: 418 }; },
      Library: () => dig(8),
    };
    return (
      <div className="h-200 space-x-2 p-3">
        <p>{`${port.useUserId()} counts ${state.count ?? 0}`}</p>
        {Object.entries(actions).map(([label, act]) => <button key={label} onClick={act}>{label}</button>)}
      </div>
    );
  }
  const Total = ({ tool, input, result }) => <p className="p-3">{`${tool} of ${input.amount}: ${result.content[0].text}`}</p>;
  for (const [name, Component] of Object.entries({ Desk, Fault, Total })) {
    registry.register({ packageSlug: "till", componentImport: `till/app/${name}`, Component });
  }
}
