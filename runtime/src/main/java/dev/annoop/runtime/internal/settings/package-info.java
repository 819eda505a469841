/** A job's settings, as the client resolves them and tasks get them. */
package dev.annoop.runtime.internal.settings;
