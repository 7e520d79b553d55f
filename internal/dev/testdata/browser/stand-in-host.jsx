// A stand-in for the Neuralis workspace. It shares no code with the builder or the preview.
import * as React from "react";
import * as client from "react-dom/client";
import * as runtime from "react/jsx-runtime";

const Session = React.createContext({ user: "outside the provider" });
globalThis.__neuralis_shared_modules__ = new Map([
  ["react", React],
  ["react/jsx-runtime", runtime],
  ["@neuralis/package-system/client", { usePackageContext: () => React.useContext(Session) }],
]);

const widgets = [];
const registry = { register: ({ Component }) => widgets.push(Component) };
(await import("/checklist/dist/app/host.js")).installChecklistHostComponents({ registry, port: {} });
(await import("/consumer/dist/app/host.js")).installConsumerHostComponents({ registry, port: {} });

function Workspace() {
  const [user, setUser] = React.useState("ada");
  return (
    <Session value={{ user }}>
      <button onClick={() => setUser("grace")}>Switch user on React {React.version}</button>
      {widgets.map((Widget, i) => <Widget key={i} widgetId={`w${i}`} />)}
    </Session>
  );
}

client.createRoot(document.getElementById("root")).render(<Workspace />);
