/** Makes a resolved job ready to submit: its splits, its side files and Hadoop's keys. */
package dev.annoop.runtime.internal.plan;
