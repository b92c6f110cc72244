// govmomi's simulator on loopback, as one ESXi host or as a vCenter. It ends with its standard input.
//
// It prints its port. In its directory it reads cert.pem, key.pem and password, and at each call `refuse`, whose lines
// are "METHOD FAULT". It lists in `calls` all that is no mere read, and keeps the last import as `upload`.
package main

import (
	"crypto/tls"
	"flag"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"

	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/mo"
)

const memory = 16 << 30

func main() {
	isVcenter := flag.Bool("vcenter", false, "be a vCenter with a cluster of two hosts")
	isFree := flag.Bool("free", false, "have the free licence")
	portGroup := flag.String("port-group", "VM Network", "the name of the standard port group")
	datastore := flag.String("datastore", "datastore1", "the name of the datastore beside LocalDS_0")
	flag.Parse()

	model := simulator.ESX()
	if *isVcenter {
		model = simulator.VPX()
		model.Folder, model.Host, model.ClusterHost = 1, 0, 2
	}
	model.Machine, model.Datastore = 0, 2
	check(model.Create())
	defer model.Remove()

	registry := model.Map()
	for _, each := range registry.All("HostSystem") {
		each.(*simulator.HostSystem).Summary.Hardware.MemorySize = memory
	}
	for _, each := range registry.All("Network") {
		network := each.(*mo.Network)
		network.Name, network.ManagedEntity.Name = *portGroup, *portGroup
	}
	for _, each := range registry.All("Datastore") {
		if store := each.(*simulator.Datastore); store.Name == "LocalDS_1" {
			store.Name, store.Summary.Name, store.Info.GetDatastoreInfo().Name = *datastore, *datastore, *datastore
		}
	}
	if *isFree {
		manager := registry.Get(*model.ServiceContent.LicenseManager).(*simulator.LicenseManager)
		manager.Licenses[0].EditionKey = "esx.hypervisor.cpuPackageCoreLimited"
	}
	registry.Put(&zeroer{registry.VirtualDiskManager().(*simulator.VirtualDiskManager)})
	registry.Handler = rules{isFree: *isFree}.handle

	certificate, err := tls.LoadX509KeyPair("cert.pem", "key.pem")
	check(err)
	password, err := os.ReadFile("password")
	check(err)
	model.Service.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	model.Service.Listen = &url.URL{Host: "127.0.0.1:0", User: url.UserPassword("root", string(password))}
	server := model.Service.NewServer()
	server.Config.Handler = watchFiles(mendFetch(server.Config.Handler))

	fmt.Println(server.URL.Port())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
