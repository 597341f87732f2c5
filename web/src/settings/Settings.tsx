import { linkTo } from "../state/route";
import { Tabs } from "../ui/parts";
import { Accounts } from "./Accounts";
import { CardTypes } from "./CardTypes";
import { Models } from "./Models";
import { Sections } from "./Sections";

const views = new Map([
  ["card-types", CardTypes],
  ["models", Models],
  ["accounts", Accounts],
  ["sections", Sections],
]);

export function Settings({ tab = "card-types" }: { tab?: string }) {
  const View = views.get(tab) ?? CardTypes;
  return (
    <div class="settings">
      <div class="stack">
        <h2>Settings</h2>
        <Tabs
          label="Settings"
          tabs={[...views.keys()]}
          current={tab}
          linkOf={(to) => linkTo({ view: "settings", tab: to }, null)}
        />
        <View />
      </div>
    </div>
  );
}
