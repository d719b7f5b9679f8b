import type { Script } from "./samples";

/** For the passage of the trial proposal. */
export const TRIAL_SCRIPT: Script = {
  from: "Two crossings",
  to: "left behind",
  pivots: {
    "twenty-four cars": ["twelve cars", "fourteen cars", "twenty-eight cars", "thirty-six cars"],
    "six of them": ["two of them", "ten of them", "eight of them", "eighteen of them"],
  },
};
