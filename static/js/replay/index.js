// The replay page. Every position is a page of its own; these modules only get there faster.

import "./navigation.js";
import "./autoplay.js";
import "./scrubber.js";
import "./following.js";
import "./sharing.js";
import "./back.js";
import "./proof.js";

document.documentElement.classList.add("has-script");
