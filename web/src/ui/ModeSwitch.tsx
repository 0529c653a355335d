import { isPainting } from "../state/painting";
import { pause } from "../state/playing";
import { Switch } from "./widgets";

export function ModeSwitch() {
  const change = (paints: boolean) => {
    pause();
    isPainting.value = paints;
  };
  return <Switch label="Mode" choices={["Play", "Paint"]} isOn={isPainting.value} onChange={change} />;
}
