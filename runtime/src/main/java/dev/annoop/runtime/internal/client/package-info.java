/** A run on the client: arguments, settings, the plan, and the engine that runs it. */
package dev.annoop.runtime.internal.client;
