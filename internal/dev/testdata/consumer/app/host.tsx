import { usePackageContext } from "@neuralis/package-system/client";
import { addStep, useSteps } from "checklist/store";
import { useState } from "react";

function Adder({ widgetId }) {
  const [clicks, setClicks] = useState(0);
  const user = usePackageContext?.().user ?? "nobody";
  const steps = useSteps();
  const add = () => {
    setClicks(clicks + 1);
    addStep(`Thank ${user}`);
  };
  return <button onClick={add}>{`${widgetId} for ${user}: ${clicks} clicks, ${steps.length} steps`}</button>;
}

export function installConsumerHostComponents({ registry }) {
  registry.register({ packageSlug: "consumer", componentImport: "consumer/app/Adder", Component: Adder });
}
