// Trying again what failed only because the server was out of reach.

import { Problem } from "./api.js";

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
