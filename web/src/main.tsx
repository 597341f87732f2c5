import "./styles/index.css";

import { render } from "preact";

import { App } from "./shell/App";
import { listenForShortcuts } from "./shell/shortcuts";
import { applyTheme } from "./shell/theme";
import { stayConnected } from "./state/live";

void stayConnected();
applyTheme();
listenForShortcuts();
render(<App />, document.getElementById("app") ?? document.body);
