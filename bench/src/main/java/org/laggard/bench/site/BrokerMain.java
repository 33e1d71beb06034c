package org.laggard.bench.site;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.laggard.agent.support.Command;
import org.laggard.cli.stack.EmbeddedBroker;

/** A broker as a process of its own. */
public final class BrokerMain {
  private BrokerMain() {}

  public static Command command(Path directory, InetSocketAddress listen) {
    return Jvm.command(System.getProperty("java.class.path"))
        .args(BrokerMain.class.getName(), directory, listen.getHostString(), listen.getPort());
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    var listen = new InetSocketAddress(args[1], Integer.parseInt(args[2]));
    try (var unused = EmbeddedBroker.start(Path.of(args[0]), listen)) {
      new CountDownLatch(1).await();
    }
  }
}
