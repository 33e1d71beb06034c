package org.laggard.server.http;

import io.javalin.http.Handler;
import io.javalin.http.HandlerType;

/** A method, a path in which {@code {name}} stands for one segment, and what answers them. */
public record Route(HandlerType method, String path, Handler handler) {}
