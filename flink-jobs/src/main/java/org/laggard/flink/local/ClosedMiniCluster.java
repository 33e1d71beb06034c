package org.laggard.flink.local;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.BlobServerOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.blob.BlobServer;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponent;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.security.token.DelegationTokenManager;
import org.apache.flink.runtime.webmonitor.RestfulGateway;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.runtime.webmonitor.retriever.MetricQueryServiceRetriever;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * A MiniCluster that listens on no port. Flink's have no authentication, so on a login node they
 * would let every user store files, or run code, as the one who started laggard. Flink cannot be
 * told not to open them: they open on loopback, and are closed as it starts.
 */
final class ClosedMiniCluster extends MiniCluster {
  static final String LOOPBACK = "127.0.0.1";

  ClosedMiniCluster(MiniClusterConfiguration configuration) {
    super(configuration);
  }

  /** What {@code settings} must hold for a cluster to do without its ports. */
  static Configuration prepare(Configuration settings) {
    settings.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    settings.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    // Tasks then get their descriptions with the call that deploys them, and never as a blob.
    settings.set(BlobServerOptions.OFFLOAD_MINSIZE, Integer.MAX_VALUE);
    return settings;
  }

  @Override
  protected Collection<? extends DispatcherResourceManagerComponent>
      createDispatcherResourceManagerComponents(
          Configuration settings,
          RpcServiceFactory rpc,
          BlobServer blobs,
          HeartbeatServices heartbeats,
          DelegationTokenManager tokens,
          MetricRegistry metrics,
          MetricQueryServiceRetriever queries,
          FatalErrorHandler onFatal)
          throws Exception {
    blobs.close();
    return super.createDispatcherResourceManagerComponents(
        settings, rpc, blobs, heartbeats, tokens, metrics, queries, onFatal);
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        withoutRoutes());
  }

  private static RestEndpointFactory<RestfulGateway> withoutRoutes() {
    return (settings, dispatcher, resources, blobs, executor, metrics, election, onFatal) -> {
      var handlers = RestHandlerConfiguration.fromConfiguration(settings);
      var graphs = RestEndpointFactory.createExecutionGraphCache(handlers);
      return new WebMonitorEndpoint<>(
          dispatcher,
          settings,
          handlers,
          resources,
          blobs,
          executor,
          metrics,
          election,
          graphs,
          onFatal) {
        @Override
        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
            CompletableFuture<String> address) {
          return new ArrayList<>();
        }

        @Override
        public void startInternal() {
          var unused = closeAsync();
        }
      };
    };
  }
}
