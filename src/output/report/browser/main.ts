import "uplot/dist/uPlot.min.css";
import "./styles/tones.css";
import "./styles/page.css";
import "./styles/summary.css";
import "./styles/timeline.css";
import type { PageData } from "../page-data.js";
import { slot } from "./dom.js";
import { drawSweep } from "./sweep.js";
import { themeButton } from "./theme.js";
import { drawTimeline } from "./timeline.js";

const data: PageData = JSON.parse(slot("data")?.textContent ?? "");
slot("theme")?.append(themeButton());
if (data.page === "sweep") drawSweep(data);
else drawTimeline(data);
