// The page that `scacchia review --html` writes.

import { type JSX, render } from "preact";
import { useRoute } from "../ui/hooks.js";
import type { PageReview } from "../ui/reviewed.js";
import { ReviewView } from "../ui/ReviewView.js";
import "../ui/style.css";

const review = JSON.parse(document.getElementById("review")!.textContent) as PageReview;

function Report(): JSX.Element {
  return <ReviewView review={review} base="#" route={useRoute()} />;
}

render(<Report />, document.getElementById("page")!);
