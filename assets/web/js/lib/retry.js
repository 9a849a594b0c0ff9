// Trying again what failed only because the server was out of reach.

import { Problem, faultsOf } from "./api.js";
import { toast } from "./ui.js";

const RETRY_MS = 2000;

/** Signing in again in another tab mends the second. @param {unknown} error @returns {error is Problem} */
const isCutOff = (error) => error instanceof Problem && ["UNREACHABLE", "UNAUTHORIZED"].includes(error.code);

/**
 * Repeats `task` until the server answers it, well or ill. So it must do no harm if an answer was merely lost.
 * @template T
 * @param {() => Promise<T>} task
 * @param {(problem: Problem) => unknown} [onCutOff] Called before each wait.
 * @returns {Promise<T>}
 */
export async function untilReached(task, onCutOff) {
  for (;;) {
    try {
      return await task();
    } catch (error) {
      if (!isCutOff(error)) throw error;
      onCutOff?.(error);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** As `untilReached`, for a change with no field to mark. @template T @param {string} notice @param {() => Promise<T>} task */
export const persisting = (notice, task) =>
  untilReached(task, ({ message }) => toast(`${notice} ${message} Trying again…`, "error"));

/** Null while the project has errors that keep this from being read. Each view shows those. @template T @param {() => Promise<T>} task */
export const unlessBroken = (task) => untilReached(task).catch((error) => faultsOf(error) && null);
