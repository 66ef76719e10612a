FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm pack && npm install --global --prefix /opt/waggle ./waggle-*.tgz

FROM node:24-slim
COPY --from=build /opt/waggle /usr/local
WORKDIR /waggle
# Each vault key lies in a folder of its own, so that a container can be given one and not the others.
RUN mkdir data && for class in signer provider message alert; do mkdir -p keys/$class && ln -s $class/$class.key keys/$class.key; done
RUN chown -R node:node . && chmod -R go-rwx .
# That is `node`. Kubernetes can tell only of a number that it is not root.
USER 1000
ENV WAGGLE_DATA=/waggle/data WAGGLE_KEYS=/waggle/keys WAGGLE_HOST=0.0.0.0
EXPOSE 4100
ENTRYPOINT ["waggle"]
CMD ["web"]
