package org.laggard.schemas;

import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Kafka: the brokers, and a standard client properties file for TLS and SASL. The
 * properties hold secrets, so no message and no {@code toString} shows their values.
 */
public final class KafkaSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern ADDRESS =
      Pattern.compile("\\s*(\\w+://)?([\\w.-]+|\\[[\\w:.%]+]):(?<port>\\d{1,5})\\s*");

  private final String bootstrap;
  private final Properties client = new Properties();

  private KafkaSettings(String bootstrap) {
    if (!Arrays.stream(bootstrap.split(",", -1)).allMatch(KafkaSettings::isAddress)) {
      throw UserError.usage(
          "--kafka takes HOST:PORT, or several with commas between, and not '" + bootstrap + "'.");
    }
    this.bootstrap = bootstrap;
  }

  public static KafkaSettings plain(String bootstrap) {
    return new KafkaSettings(bootstrap);
  }

  /** From the options {@code --kafka} and {@code --kafka-config}. */
  public static KafkaSettings load(String bootstrap, @Nullable Path configFile) {
    var settings = new KafkaSettings(bootstrap);
    if (configFile != null) {
      settings.client.putAll(read(configFile));
    }
    return settings;
  }

  /** From a file that names the brokers too. */
  public static KafkaSettings load(Path configFile) {
    String bootstrap = read(configFile).getProperty("bootstrap.servers");
    if (bootstrap == null) {
      throw UserError.usage(
          configFile + " has no bootstrap.servers; add it, or give --kafka HOST:PORT.");
    }
    return load(bootstrap.strip(), configFile);
  }

  private static Properties read(Path file) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(UserFiles.read(file)));
    } catch (IOException | IllegalArgumentException e) {
      throw UserError.usage("Cannot read " + file + ": " + UserError.causeOf(e) + ".");
    }
    return properties;
  }

  public String bootstrap() {
    return bootstrap;
  }

  /** A fresh copy for one client, with {@code bootstrap.servers} set. */
  public Properties properties() {
    var properties = new Properties();
    properties.putAll(client);
    properties.setProperty("bootstrap.servers", bootstrap);
    return properties;
  }

  @Override
  public String toString() {
    return bootstrap;
  }

  private static boolean isAddress(String text) {
    Matcher address = ADDRESS.matcher(text);
    return address.matches() && Integer.parseInt(address.group("port")) <= 65_535;
  }
}
